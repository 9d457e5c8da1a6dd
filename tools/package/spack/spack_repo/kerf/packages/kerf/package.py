import pathlib

from spack_repo.builtin.build_systems.cmake import CMakePackage

from spack.package import depends_on, variant, version


class Kerf(CMakePackage):
    """Makes CUDA, Kokkos and alpaka programs faster, with patches that are proved and measured."""

    # The checkout that holds this file.
    git = pathlib.Path(__file__).resolve().parents[7].as_uri()

    version("main", branch="main")

    variant("tools", default=True, description="Build the program and its plugins")
    variant("cuda", default=False, when="+tools", description="Fall back on Spack's CUDA toolkit")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("llvm@22.1 +clang +llvm_dylib +link_llvm_dylib", when="+tools")
    depends_on("cuda@12:", when="+cuda", type=("build", "run"))

    def cmake_args(self) -> list:
        args = [
            self.define("BUILD_TESTING", False),
            self.define_from_variant("KERF_BUILD_TOOLS", "tools"),
        ]
        if self.spec.satisfies("+cuda"):
            args.append(self.define("KERF_CUDA_PATH", self.spec["cuda"].prefix))
        return args
