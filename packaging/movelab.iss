; Inno Setup's recipe. windows.py defines Version, Authors, Bundle, Icon and Windowed.

[Setup]
AppId=movelab
AppName=movelab
AppVersion={#Version}
AppPublisher={#Authors}
PrivilegesRequired=lowest
DefaultDirName={autopf}\movelab
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
ChangesEnvironment=yes
SetupIconFile={#Icon}
UninstallDisplayIcon={app}\{#Windowed}
Compression=lzma2
SolidCompression=yes
WizardStyle=modern

[Tasks]
Name: path; Description: "Make the movelab command available in terminals"
Name: desktop; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An update must not leave the last version's libraries among the new ones.
Type: filesandordirs; Name: "{app}\_internal"; Check: IsUpdate

[Files]
Source: "{#Bundle}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\movelab"; Filename: "{app}\{#Windowed}"; WorkingDir: "{userdocs}"
Name: "{autodesktop}\movelab"; Filename: "{app}\{#Windowed}"; WorkingDir: "{userdocs}"; Tasks: desktop

[Registry]
Root: HKA; Subkey: "Software\Classes\.movelab"; ValueType: string; ValueData: "movelab.Project"; Flags: uninsdeletevalue uninsdeletekeyifempty
Root: HKA; Subkey: "Software\Classes\movelab.Project"; ValueType: string; ValueData: "movelab project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\movelab.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\{#Windowed},0"
Root: HKA; Subkey: "Software\Classes\movelab.Project\shell\open\command"; ValueType: string; ValueData: """{app}\{#Windowed}"" ""%1"""

[Run]
Filename: "{app}\{#Windowed}"; Description: "{cm:LaunchProgram,movelab}"; Flags: nowait postinstall skipifsilent

[Code]
function IsUpdate: Boolean;
begin
  Result := FileExists(ExpandConstant('{app}\{#Windowed}'));
end;

procedure SetOnPath(Wanted: Boolean);
var
  Path, Entry: String;
  At: Integer;
begin
  if not RegQueryStringValue(HKCU, 'Environment', 'Path', Path) then
    Path := '';
  Entry := ';' + ExpandConstant('{app}');
  At := Pos(Uppercase(Entry) + ';', Uppercase(Path) + ';');
  if Wanted and (At = 0) then
    RegWriteExpandStringValue(HKCU, 'Environment', 'Path', Path + Entry)
  else if (not Wanted) and (At > 0) then
  begin
    Delete(Path, At, Length(Entry));
    RegWriteExpandStringValue(HKCU, 'Environment', 'Path', Path);
  end;
end;

procedure CurStepChanged(CurStep: TSetupStep);
begin
  if CurStep = ssPostInstall then
    SetOnPath(WizardIsTaskSelected('path'));
end;

procedure CurUninstallStepChanged(CurUninstallStep: TUninstallStep);
begin
  if CurUninstallStep = usUninstall then
    SetOnPath(False);
end;
