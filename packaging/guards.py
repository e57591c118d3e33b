"""What makes a build fail."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePath

MOST_BYTES = 300_000_000

_LIBRARY = re.compile(r"\.(so(\.\d+)*|dll|dylib|pyd)$")
_GPU = re.compile(
    r"_cuda|^(lib)?(cublas|cuda|cudnn|cufft|cufile|cupti|curand|cusolver|cusparse|nccl"
    r"|nvjitlink|nvrtc|nvshmem|nvtoolsext|nvperf)"
)


class BuildError(Exception):
    """Its text says what is wrong and what to do."""


def refuse_cuda(files: Iterable[PurePath]) -> None:
    found = sorted(
        file.name
        for file in files
        if _LIBRARY.search(name := file.name.lower()) and _GPU.search(name)
    )
    if found:
        raise BuildError(
            f"CUDA libraries would be shipped: {', '.join(found)}. "
            "Build with PyTorch's CPU version, as docs/installers.md shows."
        )


def refuse_oversize(download: Path) -> None:
    """Deletes a download that is too large, so that nothing can publish it."""
    size = download.stat().st_size
    if size > MOST_BYTES:
        download.unlink()
        raise BuildError(f"{download.name} took {size:,} bytes, and the limit is {MOST_BYTES:,}.")
