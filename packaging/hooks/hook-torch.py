"""Replaces the usual hook, which takes all of PyTorch with its tests, tools and compiler."""

from pathlib import Path

from PyInstaller.utils.hooks import collect_dynamic_libs, get_package_paths

_FOR_TESTS = ("_test", "aoti_custom_ops", "backend_with_compiler")
_TORCH = Path(get_package_paths("torch")[1])

# PyTorch reads some of its own source while it is imported.
module_collection_mode = "pyz+py"
binaries = [
    (library, folder)
    for library, folder in collect_dynamic_libs("torch")
    if not Path(library).stem.endswith(_FOR_TESTS)
]
# Never run, but the import fails without it. Windows has none.
binaries += [(str(file), "torch/bin") for file in _TORCH.glob("bin/torch_shm_manager")]
