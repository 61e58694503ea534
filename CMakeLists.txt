cmake_minimum_required(VERSION 3.24...4.0)
project(whowrote LANGUAGES CXX)

option(WHOWROTE_WERROR "Treat compiler warnings as errors" OFF)
option(WHOWROTE_SANITIZE "Build with ASan and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(WHOWROTE_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "whowrote uses GNU vector extensions: build it with GCC or clang. On "
                      "Windows, set CXX=clang-cl and CMAKE_GENERATOR=Ninja.")
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(Threads REQUIRED)
include(cmake/dlib.cmake)

set(character_tables ${PROJECT_BINARY_DIR}/character_tables.cpp)
add_custom_command(
  OUTPUT ${character_tables}
  COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/cpp/text/make_tables.py ${character_tables}
  DEPENDS cpp/text/make_tables.py cpp/text/unicode.toml)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS cpp/*.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
list(REMOVE_ITEM engine_sources ${binding_sources})

add_library(engine STATIC ${engine_sources} ${character_tables})
target_include_directories(engine PUBLIC cpp)
target_link_libraries(engine PUBLIC dlib_svm Threads::Threads)
# Without contraction every instruction set rounds alike. Wide vectors never cross a real call
# (see kernels/dispatch.hpp), so the ABI note about them does not apply.
set(arithmetic -ffp-contract=off -fno-math-errno)
if(MSVC)  # clang-cl, where -Wall would mean every warning there is.
  list(TRANSFORM arithmetic PREPEND /clang:)
  target_compile_options(engine PUBLIC /W3 /utf-8 /bigobj /clang:-O3)
else()
  target_compile_options(engine PUBLIC -Wall -Wextra)
endif()
target_compile_options(engine PUBLIC ${arithmetic} -Wno-psabi $<$<BOOL:${WHOWROTE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")  # Hot loops join tests with & to avoid branches.
  target_compile_options(engine PUBLIC -Wno-bitwise-instead-of-logical)
endif()
if(WIN32)
  target_compile_definitions(engine PUBLIC NOMINMAX _CRT_SECURE_NO_WARNINGS)
endif()

pybind11_add_module(_core NO_EXTRAS ${binding_sources})
target_link_libraries(_core PRIVATE engine)
install(TARGETS _core DESTINATION whowrote)
