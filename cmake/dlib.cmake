# dlib's wheels hold no headers, so its source archive comes through pip, from the index that the
# user already trusts. Offline builds and packagers give a copy instead.
set(WHOWROTE_DLIB_DIR "$ENV{WHOWROTE_DLIB_DIR}" CACHE PATH "The folder that holds dlib/svm.h")

if(WHOWROTE_DLIB_DIR)
  set(dlib_SOURCE_DIR ${WHOWROTE_DLIB_DIR})
else()
  file(READ ${CMAKE_CURRENT_LIST_DIR}/dlib-requirement.txt dlib_requirement)
  string(REGEX MATCH "==([0-9.]+) --hash=sha256:([0-9a-f]+)" _ "${dlib_requirement}")
  set(dlib_version ${CMAKE_MATCH_1})
  set(dlib_hash ${CMAKE_MATCH_2})
  set(dlib_archive ${PROJECT_BINARY_DIR}/dlib-${dlib_version}.tar.gz)
  if(NOT EXISTS ${dlib_archive})
    execute_process(
      COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/fetch_dlib.py ${PROJECT_BINARY_DIR}
      RESULT_VARIABLE dlib_status)
    if(NOT dlib_status EQUAL 0)
      message(FATAL_ERROR "pip could not fetch the source of dlib ${dlib_version}. To build "
                          "offline, set WHOWROTE_DLIB_DIR to the folder that holds dlib/svm.h.")
    endif()
  endif()
  include(FetchContent)
  FetchContent_Declare(
    dlib
    URL ${dlib_archive}
    URL_HASH SHA256=${dlib_hash}
    SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(dlib)
endif()

if(NOT EXISTS ${dlib_SOURCE_DIR}/dlib/svm.h)
  message(FATAL_ERROR "WHOWROTE_DLIB_DIR is ${dlib_SOURCE_DIR}, which does not hold dlib/svm.h.")
endif()

# The headers need a few symbols: from one file of a source tree, or from an installed library.
set(dlib_symbols ${dlib_SOURCE_DIR}/dlib/test_for_odr_violations.cpp)
if(EXISTS ${dlib_symbols})
  add_library(dlib_svm STATIC ${dlib_symbols})
  target_compile_definitions(dlib_svm PUBLIC DLIB_NO_GUI_SUPPORT)
else()
  find_library(dlib_library dlib HINTS ${dlib_SOURCE_DIR}/../lib REQUIRED)
  add_library(dlib_svm INTERFACE)
  target_link_libraries(dlib_svm INTERFACE ${dlib_library})
endif()
target_include_directories(dlib_svm SYSTEM INTERFACE ${dlib_SOURCE_DIR})
