"""The Conan 2 recipe. From the top of the checkout: conan create cmake/conan"""

import os
import re

from conan import ConanFile
from conan.tools.cmake import CMake, cmake_layout
from conan.tools.files import copy, load


class GamekitRecipe(ConanFile):
    name = "gamekit"
    description = "Game objects and an ECS with a fixed order"
    license = "MIT"
    topics = ("ecs", "gamedev", "rollback", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeToolchain"

    @property
    def _checkout(self):
        return os.path.join(self.recipe_folder, "..", "..")

    def set_version(self):
        header = load(self, os.path.join(self._checkout, "include", "gamekit", "version.hpp"))
        self.version = ".".join(re.search(r"kGamekitVersion\{(\d+), (\d+), (\d+)\}", header).groups())

    def export_sources(self):
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*.cmake", "include/*"):
            copy(self, pattern, self._checkout, self.export_sources_folder, excludes="cmake/conan/*")

    def layout(self):
        cmake_layout(self)

    # No check of compiler.cppstd: a detected profile says 17, and the CMake targets raise that to 20.
    def package_id(self):
        self.info.clear()

    def build(self):
        CMake(self).configure(variables={"GAMEKIT_BUILD_TESTS": "OFF", "GAMEKIT_BUILD_EXAMPLES": "OFF"})

    def package(self):
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))

    def package_info(self):
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        # find_package must read gamekit's own files: those that Conan writes would lack gamekit::compiled.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = [os.path.join("share", "cmake", "gamekit")]
