"""The pane that shows the recording's video at the cursor."""

from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame
from typing_extensions import override

from movelab.formats.video import ROUNDING
from movelab.formats.video.video_names import VIDEO_SUFFIXES
from movelab.gui import widgets
from movelab.gui.dialogs import asking
from movelab.gui.state.player import Player
from movelab.gui.video.offset_bar import OffsetBar
from movelab.gui.video.video_feed import VideoFeed
from movelab.gui.video.video_screen import VideoScreen
from movelab.gui.workers.worker import Job
from movelab.project import Project, Video
from movelab.project.front_end import FoundVideos, videos

_KINDS = f"Videos ({' '.join(f'*{one} *{one.upper()}' for one in VIDEO_SUFFIXES)})"


class VideoPane(QFrame):
    """Follows the player, and hides itself while the recording has no video."""

    def __init__(self, player: Player) -> None:
        super().__init__()
        self.player, self.session = player, player.session
        self.video: Video | None = None
        self.feed = VideoFeed(self)
        self._camera: str = self.session.preference("camera", "")
        # While the offset is being set: the video's own time, and frames still to step.
        self._own_time: float | None = None
        self._steps = 0
        self._keep_when_there = False
        self._lay_out()
        self.feed.arrived.connect(self._on_picture)
        self.feed.delayed.connect(lambda: self.view.set_late(True))
        self.view.resized.connect(self._request)
        self.bar.moved.connect(self._move_video)
        self.bar.stepped.connect(self._step_video)
        self.bar.ended.connect(self._end_offset)
        player.ticked.connect(self._request)
        self.session.changed.connect(self._follow)
        self.session.moved.connect(self._follow)
        self.session.closing.connect(self.feed.close)
        self._listed: tuple[object, ...] = ()
        self.hide()

    @property
    def seconds(self) -> float:
        """The time in the video that is to be shown."""
        if self._own_time is not None:
            return self._own_time
        return self._cursor_seconds() + (self.video.offset if self.video else 0)

    def prefetch(self, recording: int, row: int) -> None:
        """Prepare the video at a row of any recording, where the user is likely to go next."""
        study = self.session.study
        if self.isVisible() and (video := self._chosen(videos.videos_of(study, recording))):
            seconds = row / study.recordings[recording].rate + video.offset
            self.feed.prefetch(videos.video_path(study, video), seconds, self.view.room)

    def attach(self) -> None:
        """Ask for videos of this recording, and show the first."""
        if (recording := self.session.recording) is None:
            self.session.message.emit("Add a recording first.")
            return

        def attach(files: list[Path]) -> None:
            def work(project: Project) -> list[Video]:
                with project.edit("Attach a video") as draft:
                    return [videos.attach(draft, recording, file) for file in files]

            self.session.in_bulk(work, lambda attached: self._show(attached[0].camera))

        title = f"Videos of {self.session.study.names[recording]}"
        asking.files(self.window(), title, _KINDS, attach)

    def search(self) -> None:
        """Ask for a folder. Attach its videos by their names, and relink those that have moved."""

        def report(found: FoundVideos) -> None:
            self.session.message.emit(found.summary)
            self.feed.open(self.feed.path)
            self._request()
            if found.unsolved:
                asking.tell(self.window(), "Find videos", found.summary, found.unsolved)

        def search(folder: Path) -> None:
            job = Job("Finding videos", Project.find_videos, (folder,), done=report)
            self.session.chores.submit(job)

        asking.folder(self.window(), "Where are the videos?", search)

    def remove(self) -> None:
        """Take the video on show out of the project."""
        if video := self._needed_video():
            self.session.apply("Remove a video", lambda draft: draft.videos.pop(video.id, None))

    def next_camera(self) -> None:
        """Show the recording's next video."""
        if self._needed_video():
            index = (self.cameras.currentIndex() + 1) % self.cameras.count()
            self._show(self.cameras.itemData(index))

    def set_offset(self) -> None:
        """Let the user move the video alone, or keep the offset if that has begun."""
        if not self.finish_offset(keep=True) and self._needed_video():
            self.player.play(False)
            self._own_time = max(self.seconds, 0)
            self._on_picture()
            self._request()
            self.bar.slider.setFocus()

    def finish_offset(self, keep: bool) -> bool:
        """Keep or drop the offset that is being set on screen. Return whether there was one."""
        if is_setting := self.bar.isVisible():
            self._end_offset(keep)
        return is_setting

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._request()

    def _lay_out(self) -> None:
        self.setProperty("role", "card")
        self.view, self.bar = VideoScreen(), OffsetBar()
        self.cameras = widgets.choice("Camera", lambda: self._show(self.cameras.currentData()))
        self.cameras.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.cameras.setMaximumWidth(150)
        self.note = widgets.note()
        self._offset_button = widgets.button("Set…", self.set_offset, role="link")
        self._offset_button.setToolTip("Set the offset, by marking one moment in both")
        self._find_button = widgets.button("Find it…", self.search, role="link")
        parts = self.cameras, self.note, self._offset_button, self._find_button
        self._footer = widgets.frame(widgets.row(*parts, grow=self.note))
        self.setLayout(widgets.column(self.view, self._footer, self.bar, margin=6, grow=self.view))

    def _cursor_seconds(self) -> float:
        stored = self.session.stored_recording
        return self.player.row / stored.rate if stored else 0.0

    def _needed_video(self) -> Video | None:
        if self.video is None:
            self.session.message.emit("This recording has no video. Attach one in the Video menu.")
        return self.video

    def _show(self, camera: str) -> None:
        self._camera = camera
        self.session.remember("camera", camera)
        self._follow()

    def _chosen(self, own: list[Video]) -> Video | None:
        return next((one for one in own if one.camera == self._camera), own[0] if own else None)

    def _follow(self) -> None:
        study, recording = self.session.study, self.session.recording
        own = [] if recording is None else videos.videos_of(study, recording)
        video = self._chosen(own)
        if (video, *own) == self._listed:
            return
        self._listed = video, *own
        if video != self.video:
            self._own_time, self._steps, self._keep_when_there = None, 0, False
        self.video = video
        widgets.fill(
            self.cameras, [(one.camera, one.camera) for one in own], video and video.camera
        )
        self.cameras.setVisible(len(own) > 1)
        if (path := video and videos.video_path(study, video)) != self.feed.path:
            self.feed.open(path)
        self.setVisible(video is not None)
        self._on_picture()
        self._request()

    def _request(self) -> None:
        # The cursor tells of another recording first, and the last video must not follow it.
        if self.isVisible() and self.video and self.video.recording == self.session.recording:
            self.feed.request(self.seconds, self.view.room)
            if not self.feed.busy:
                self._show_frame()

    def _on_picture(self) -> None:
        picture, is_setting = self.feed.picture, self._own_time is not None
        is_broken = picture is not None and bool(picture.problem)
        if self.bar.slider.hasFocus() and not is_setting:
            self.bar.slider.clearFocus()
        self.view.set_late(False)
        self.bar.setVisible(is_setting)
        self._footer.setVisible(not is_setting)
        self._offset_button.setVisible(not is_broken)
        self._find_button.setVisible(is_broken)
        self._show_frame()
        self._show_note()
        if is_setting and picture is not None and not is_broken and not self.feed.busy:
            self.bar.show_time(picture.start, picture.duration)
            self._step_video(0)

    def _show_frame(self) -> None:
        picture, seconds = self.feed.picture, self.seconds
        if picture is None:
            self.view.show_message("Opening the video…")
        elif picture.problem:
            self.view.show_message(picture.problem)
        elif seconds + ROUNDING < picture.begins:
            self.view.show_message(f"The video begins in {picture.begins - seconds:.2f} s.")
        elif self._own_time is None and self.feed.is_past_the_end:
            self.view.show_message(f"The video ended {seconds - picture.stop:.2f} s earlier.")
        else:
            self.view.show_picture(picture)

    def _show_note(self) -> None:
        video, picture = self.video, self.feed.picture
        if video is not None:
            is_changed = picture is not None and picture.file_size not in (0, video.size)
            origin = (
                "the file has changed" if is_changed else videos.OFFSET_WORDS[video.offset_from]
            )
            self.note.setText(f"Offset {video.offset:.3f} s, {origin}")
            self.note.setToolTip(widgets.tip(f"{self.note.text()}\n{self.feed.path}"))

    def _move_video(self, seconds: float) -> None:
        self._own_time, self._steps = seconds, 0
        self._request()

    def _step_video(self, frames: int) -> None:
        """Frames have no fixed length, so each step waits for the one before it."""
        self._steps += frames
        picture = self.feed.picture
        if picture is None or picture.problem or self.feed.busy:
            return
        if self._steps:
            step = 1 if self._steps > 0 else -1
            self._steps -= step
            self._own_time = picture.stop if step > 0 else max(picture.start - 2 * ROUNDING, 0)
            self._request()
            self._step_video(0)
        elif self._keep_when_there and (video := self.video) is not None:
            offset = picture.start - self._cursor_seconds()
            self._end_offset(False)
            self.session.apply("Set a video's offset", videos.set_offset, video, offset)

    def _end_offset(self, keep: bool) -> None:
        self._keep_when_there = keep
        if keep:
            self._step_video(0)
        else:
            self._own_time, self._steps = None, 0
            self._on_picture()
            self._request()
