if(NOT FERRY_EXPLAIN OR NOT FERRY_CLASSROOM)
  message(FATAL_ERROR "The tests need FERRY_EXPLAIN and FERRY_CLASSROOM. Turn them on, or pass -DFERRY_TESTS=OFF.")
endif()
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_library(ferry_test_support STATIC helpers/class_test.cpp helpers/common.cpp helpers/json.cpp
            helpers/teacher.cpp)
target_include_directories(ferry_test_support PUBLIC .)
set(definitions
  FERRY_SOURCE_ROOT="${PROJECT_SOURCE_DIR}" FERRY_PROGRAM="$<TARGET_FILE:ferry>"
  FERRY_BUILD_ROOT="${PROJECT_BINARY_DIR}"
  FERRY_TEST_CACHE="${CMAKE_CURRENT_BINARY_DIR}/cache" FERRY_TEST_NVCC="${CMAKE_CUDA_COMPILER}")
set_source_files_properties(helpers/common.cpp PROPERTIES COMPILE_DEFINITIONS "${definitions}")
target_link_libraries(ferry_test_support PUBLIC
  ferry_app ferry_plain_headers nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)

target_precompile_headers(ferry_test_support PRIVATE
  [["precompiled.hpp"]] <future> <random> <gmock/gmock.h> <nlohmann/json.hpp>)

function(ferry_discover name filter)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. NO_PRETTY_VALUES TEST_FILTER ${filter}
                       DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${name} TIMEOUT 1200 ${ARGN})
endfunction()

# Each folder is one program, and its name is the label of its tests: `ctest -L unit`.
function(ferry_program name)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  ferry_join_sources(sources "")
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ferry_test_support)
  target_precompile_headers(${name}_tests REUSE_FROM ferry_test_support)
  add_dependencies(${name}_tests ferry)
endfunction()

function(ferry_suite name)
  ferry_program(${name})
  ferry_discover(${name} *)
endfunction()

ferry_suite(unit)
ferry_offer_headers(unit_tests PRIVATE instruments) # for those that need no CUDA
ferry_suite(cli)
ferry_suite(classroom)

# One test for each answer, so that a stale recording is listed as skipped, by name. The other cases
# share a process, as loading the course takes longer than most of them.
set(verdicts *gets_its_declared_verdict*)
ferry_program(recorded)
ferry_discover(recorded ${verdicts})
add_test(NAME recorded.all_other_cases
         COMMAND recorded_tests --gtest_brief=1 --gtest_filter=-${verdicts})
set_tests_properties(recorded.all_other_cases PROPERTIES LABELS recorded TIMEOUT 1200 COST 10)

# Apart from the tools, so that it builds in a moment under ThreadSanitizer.
add_executable(staging_tests staging/pulling_test.cpp staging/staging_test.cpp)
target_include_directories(staging_tests PRIVATE . ../common/include)
target_link_libraries(staging_tests PRIVATE ferry_flags GTest::gmock GTest::gtest_main)
gtest_discover_tests(staging_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS staging TIMEOUT 600)
# With no sanitizer, whose calls would move the values out of their registers.
add_executable(vector_registers staging/vector_registers.cpp)
target_include_directories(vector_registers PRIVATE ../common/include)
target_compile_options(vector_registers PRIVATE -O2 $<$<CXX_COMPILER_ID:GNU>:-fwhole-program>)
add_dependencies(staging_tests vector_registers)
add_test(NAME stores.keep_their_callers_vector_registers COMMAND vector_registers)
set_tests_properties(stores.keep_their_callers_vector_registers PROPERTIES LABELS staging SKIP_RETURN_CODE 77)
if(FERRY_CUDA)
  # One test leaves the answers compiled, so that no other does it again, or beside a measurement.
  set(compiled DEPENDS toolkit.answers.all_compile_without_a_warning)
  ferry_program(toolkit)
  ferry_discover(toolkit -authoring.the_courses_own*:drills.compile*)
  ferry_discover(toolkit drills.compile* TIMEOUT 7200) # FERRY_DRILLS=200 takes half an hour on two cores
  ferry_discover(toolkit authoring.the_courses_own* ${compiled})
  ferry_program(gpu)
  set(untimed solutions/sanitized.*) # these may share the GPU
  ferry_discover(gpu -${untimed} RUN_SERIAL ON ${compiled})
  ferry_discover(gpu ${untimed} PROCESSORS 2 ${compiled})
  ferry_offer_headers(gpu_tests PRIVATE instruments)
  target_link_libraries(gpu_tests PRIVATE ferry::common)
  add_executable(racing shake/racing.cu)
  target_link_libraries(racing PRIVATE ferry::common ferry_flags)
  add_dependencies(gpu_tests racing)
  ferry_suite(install)
  add_subdirectory(explain)

  add_executable(copier_benchmark benchmark/copier_benchmark.cpp)
  ferry_offer_headers(copier_benchmark PRIVATE instruments)
  ferry_offer_headers(copier_benchmark PRIVATE base)
  target_link_libraries(copier_benchmark PRIVATE ferry::common ferry_flags)
  target_compile_options(copier_benchmark PRIVATE -O2)
endif()

# The browser and Jupyter are driven from Python: the system's own, where its packages are.
find_program(FERRY_PYTHON python3 HINTS /usr/bin)
function(ferry_python_test name)
  add_test(NAME python.${name} COMMAND ${FERRY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/python/${name}_test.py)
  set_tests_properties(python.${name} PROPERTIES LABELS python SKIP_RETURN_CODE 77 TIMEOUT 1200
                       ENVIRONMENT "FERRY_PROGRAM=$<TARGET_FILE:ferry>;FERRY_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache")
endfunction()
if(FERRY_PYTHON)
  ferry_python_test(at_work)
  ferry_python_test(page)
  ferry_python_test(site)
  ferry_python_test(site_build)
  if(FERRY_CUDA)
    ferry_python_test(notebook)
    set_tests_properties(python.notebook PROPERTIES COST 100 ${compiled}) # long, so not left to the last
    ferry_python_test(at_work_gpu)
    set_tests_properties(python.at_work_gpu PROPERTIES LABELS gpu RUN_SERIAL ON ${compiled})
  endif()
endif()

if(FERRY_PYTHON)
  ferry_python_test(explain_cases)
  set_tests_properties(python.explain_cases PROPERTIES LABELS recorded)
  ferry_python_test(host_sampler)
  if(FERRY_CUDA)
    ferry_python_test(explain_cases_gpu)
    set_tests_properties(python.explain_cases_gpu PROPERTIES LABELS gpu RUN_SERIAL ON ${compiled})
  endif()
endif()

# What release 0.1.0 stored and offered. These stay for good.
function(ferry_release_test name)
  add_test(NAME release.${name} COMMAND ${FERRY_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/release/release_test.py ${name})
  set_tests_properties(release.${name} PROPERTIES LABELS release TIMEOUT 600 ENVIRONMENT
    "FERRY_PROGRAM=$<TARGET_FILE:ferry>;FERRY_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache;FERRY_NVCC=${CMAKE_CUDA_COMPILER}")
endfunction()
foreach(name LearnerAndClass ChangedLessons SavedRunAndOwnCourse Interface)
  ferry_release_test(${name})
endforeach()
if(FERRY_CUDA)
  ferry_release_test(Compiling)
endif()
