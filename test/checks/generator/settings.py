"""How a program is built: what kerf is told, and the builds that must then behave as before."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Build:
    """The options that take effect, spelled so that g++ takes them."""

    flags: str = ""
    # The device code's __CUDA_ARCH__, or 0 to run the stand-in on the host's view of the source.
    architecture: int = 900
    warp_size: int = 32
    # kerf is not told of a later build. Rewritten code may fail there, but only loudly.
    is_later: bool = False
    is_for_gpu: bool = True


@dataclass(frozen=True)
class Setting:
    # Holds in a build that kerf might overlook.
    condition: str = ""
    # The options of each command in the build's log.
    commands: tuple = ("",)
    builds: tuple = (Build(),)
    needs: str = ""
    environment: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    # Runs in the project before kerf does.
    prepare: str = ""


SMALL = "defined(SMALL_MEMORY)"
IS_SMALL = (Build("-DSMALL_MEMORY"),)
OLD_GPU = "defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800"
CONFIG = {"config.h": "#define SMALL_MEMORY\n"}

CONFIGURATIONS = {
    "second-configuration": Setting(SMALL, ("", "-DSMALL_MEMORY"), (Build(), *IS_SMALL)),
    "unbuilt-branch": Setting(SMALL, builds=(Build(), Build("-DSMALL_MEMORY", is_later=True))),
    "second-architecture": Setting(
        OLD_GPU,
        ("-gencode arch=compute_75,code=sm_75 -gencode arch=compute_90,code=sm_90",),
        (Build(architecture=750), Build()),
        "cuda device-key",
    ),
    "virtual-architecture": Setting(
        OLD_GPU,
        ("-gencode arch=compute_75,code=sm_90",),
        (Build(architecture=750),),
        "cuda device-key",
    ),
    "all-architectures": Setting(
        "defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900",
        ("-arch=all-major",),
        needs="cuda device-key",
    ),
    "host-pass": Setting(
        "!defined(__CUDA_ARCH__)", builds=(Build(architecture=0),), needs="cuda host object"
    ),
    "appended-flags": Setting(
        SMALL, builds=IS_SMALL, needs="cuda", environment={"NVCC_APPEND_FLAGS": "-DSMALL_MEMORY"}
    ),
    "prepended-flags": Setting(
        SMALL, builds=IS_SMALL, needs="cuda", environment={"NVCC_PREPEND_FLAGS": "-DSMALL_MEMORY"}
    ),
    "host-compiler-flags": Setting(
        "LEVEL == 1", ("-DLEVEL=1 -Xcompiler -DLEVEL=0",), (Build("-DLEVEL=1"),), "cuda"
    ),
    "options-file": Setting(
        SMALL, ("--options-file more.txt",), IS_SMALL, "cuda", files={"more.txt": "-DSMALL_MEMORY"}
    ),
    "forced-include": Setting(SMALL, ("-include config.h",), IS_SMALL, "!kokkos", files=CONFIG),
    "precompiled-header": Setting(
        SMALL,
        ("-include-pch config.h.pch",),
        IS_SMALL,
        "alpaka",
        files=CONFIG,
        prepare="clang++-22 -std=c++17 -O2 -c -x c++-header config.h -o config.h.pch",
    ),
}
SETTINGS = {
    "plain": Setting(),
    "openmp": Setting(commands=("-fopenmp",), builds=(Build("-fopenmp"),)),
    "later-macro": Setting(
        commands=("-DEXTRA=0",), builds=(Build("-DEXTRA=0"), Build("-DEXTRA=2", is_later=True))
    ),
    "wider-warp": Setting(
        builds=(Build(), Build("-D__HIP_PLATFORM_AMD__", 900, 64, is_later=True, is_for_gpu=False))
    ),
    **CONFIGURATIONS,
}
