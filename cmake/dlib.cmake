# dlib's wheels hold no headers, so the source archive comes through pip, from the index that the
# user already trusts. Packagers set WHOWROTE_DLIB_DIR to the folder that holds dlib/svm.h.
set(WHOWROTE_DLIB_DIR "" CACHE PATH "A copy of dlib to build against")

if(WHOWROTE_DLIB_DIR)
  set(dlib_SOURCE_DIR ${WHOWROTE_DLIB_DIR})
else()
  set(dlib_version 20.0.1)
  set(dlib_archive ${PROJECT_BINARY_DIR}/dlib-${dlib_version}.tar.gz)
  if(NOT EXISTS ${dlib_archive})
    execute_process(
      COMMAND ${Python_EXECUTABLE} -m pip download --quiet --no-deps --no-binary dlib
              --dest ${PROJECT_BINARY_DIR} dlib==${dlib_version}
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
  include(FetchContent)
  FetchContent_Declare(
    dlib
    URL ${dlib_archive}
    URL_HASH SHA256=7cb2a09467de032332c743bc967007f016598c66c9c9ebc54a5b66d3d9e46d54
    SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(dlib)
endif()

add_library(dlib_svm STATIC ${dlib_SOURCE_DIR}/dlib/test_for_odr_violations.cpp)
target_include_directories(dlib_svm SYSTEM PUBLIC ${dlib_SOURCE_DIR})
target_compile_definitions(dlib_svm PUBLIC DLIB_NO_GUI_SUPPORT)
