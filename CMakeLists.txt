cmake_minimum_required(VERSION 4.4)
project(shakedown VERSION 0.4.0 LANGUAGES C CXX)

# The Clang release whose libraries read C. The scripts read the same file.
file(STRINGS cmake/clang-version CLANG_RELEASE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/clang-version)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON) # __int128
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most compile time goes to templates that every file instantiates again, such as std::format's.
option(CMAKE_UNITY_BUILD "Compile several source files at a time" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "Source files in each unity translation unit; 0 for a whole library")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
option(SHAKEDOWN_TESTS "Build the tests and the benchmarks" ON)
option(SHAKEDOWN_FUZZERS "Build the libFuzzer targets; needs Clang" OFF)

# The sanitizer presets use Clang, on the standard library of the g++ on PATH and not on Debian's older one.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET libgcc PARENT_PATH gcc_directory)
  string(APPEND CMAKE_CXX_FLAGS " --gcc-install-dir=${gcc_directory}")
endif()
include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#include <version>\nstatic_assert(_GLIBCXX_RELEASE >= 16); int main() {}" HAS_GCC_16)
if(NOT HAS_GCC_16)
  message(FATAL_ERROR "shakedown needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to GCC 16's g++, and remove ${CMAKE_BINARY_DIR}.")
endif()

find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS filesystem)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(tinyxml2 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(TCL REQUIRED IMPORTED_TARGET tcl8.6)
pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib libcrypto)
# Debian's SQLiteCppConfig.cmake names a target that CMake has deprecated.
find_library(SQLITECPP SQLiteCpp REQUIRED)
find_library(XXHASH xxhash REQUIRED)
find_library(Z3 z3 REQUIRED)

find_package(Clang ${CLANG_RELEASE}.1 REQUIRED CONFIG HINTS /usr/lib/llvm-${CLANG_RELEASE})
find_library(LIBFUZZER clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}
             HINTS ${LLVM_LIBRARY_DIR}/clang/${CLANG_RELEASE}/lib/linux REQUIRED)
add_library(clang_libraries INTERFACE IMPORTED)
target_include_directories(clang_libraries INTERFACE ${CLANG_INCLUDE_DIRS})
target_link_libraries(clang_libraries INTERFACE clang-cpp LLVM)

include(cmake/embed.cmake)

add_library(warnings INTERFACE)
# At level 2, GCC 16 reports the cleanup of temporaries in one branch of a conditional expression.
target_compile_options(warnings INTERFACE -Wall -Wextra -Werror -Wno-missing-field-initializers
                                          $<$<CXX_COMPILER_ID:GNU>:-Wdangling-pointer=1>)

# One library for each directory. Each sees only the headers of those that it depends on, so includes point one way.
function(add_directory_library name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "DEPENDS;USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/include/${name})
  file(CREATE_LINK ${CMAKE_SOURCE_DIR}/${name} ${CMAKE_BINARY_DIR}/include/${name}/${name} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${CMAKE_BINARY_DIR}/include/${name})
  target_link_libraries(${name} PUBLIC ${_DEPENDS} PRIVATE warnings ${_USES})
endfunction()

set(json nlohmann_json::nlohmann_json)
add_directory_library(support USES clang_libraries Boost::filesystem tomlplusplus::tomlplusplus ${XXHASH})
add_directory_library(program DEPENDS support USES clang_libraries)
add_directory_library(targets DEPENDS program USES Boost::headers)
add_directory_library(toolchain DEPENDS targets USES clang_libraries Boost::headers ${XXHASH})
add_directory_library(generators DEPENDS toolchain USES ${LIBFUZZER})
add_directory_library(oracles DEPENDS toolchain USES Boost::headers TBB::tbb ${json})
add_directory_library(reducers DEPENDS oracles USES TBB::tbb)
add_directory_library(findings DEPENDS reducers generators USES LibArchive::LibArchive ${json})
add_directory_library(suites DEPENDS oracles generators USES clang_libraries TBB::tbb PkgConfig::TCL ${json})
add_directory_library(performance DEPENDS findings USES TBB::tbb ${json})
add_directory_library(strategies DEPENDS findings suites USES TBB::tbb ${json})
add_directory_library(storage DEPENDS strategies performance USES ${SQLITECPP} SQLite3::SQLite3 ${json})
add_directory_library(engine DEPENDS storage USES tinyxml2::tinyxml2 TBB::tbb CURL::libcurl ${json})
add_directory_library(harvest DEPENDS oracles generators USES clang_libraries TBB::tbb Boost::headers ${Z3} ${json})
add_directory_library(farm DEPENDS engine USES TBB::tbb PkgConfig::NATS ${json})
add_directory_library(web DEPENDS farm USES PkgConfig::HTTPLIB ${json})
add_directory_library(cli DEPENDS web harvest USES TBB::tbb CLI11::CLI11 ${json})
# These mostly wait for a user, a socket or a child process, and -O2 would add a third to their compile time.
foreach(library IN ITEMS targets toolchain findings performance strategies storage engine farm harvest web cli)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
target_compile_definitions(support PUBLIC SHAKEDOWN_CLANG_RELEASE="${CLANG_RELEASE}")
target_compile_definitions(farm PUBLIC SHAKEDOWN_VERSION="${PROJECT_VERSION}")

add_executable(shakedown cli/main.cpp)
target_link_libraries(shakedown PRIVATE cli warnings)
# Debian 12's libstdc++ is older than GCC 16's, so the binary contains all of the newer one. Its symbols are exported:
# LLVM and the other shared libraries then bind to this copy too, and the process has one C++ runtime.
# The static libgcc supplies the arithmetic helpers that Debian 12's libgcc_s lacks.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_link_libraries(shakedown PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,:libstdc++.a>" gcc)
  target_link_options(shakedown PRIVATE -static-libstdc++ -rdynamic)
endif()

embed(targets target_files targets/data/*.toml)
embed(targets runtime_files targets/runtime/*)
embed(generators generator_files generators/data/*)
embed(performance workload_files corpus/workloads/*.c corpus/workloads/*.h)
embed(suites suite_files suites/data/*)
embed(harvest search_files harvest/runtime/*)
embed(harvest harvest_suite_files harvest/suite_files/*)
embed(web page_files web/page/*.html web/page/*.css web/page/*.js web/page/*.svg)

include(cmake/install.cmake)

if(SHAKEDOWN_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
