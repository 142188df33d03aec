include(../cmake/modules.cmake)

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt 8 REQUIRED)
# A conda environment holds GNU libiconv, whose header hides the C library's own.
find_library(FERRY_LIBICONV iconv)
if(FERRY_LIBICONV)
  set(Iconv_IS_BUILT_IN OFF)
endif()
find_package(Iconv REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp) # before 0.8
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
ferry_find_library(cmark-gfm cmark-gfm.h)
ferry_find_library(utf8proc utf8proc.h)
set(json nlohmann_json::nlohmann_json)

# The modules. docs/development.md says what each is for.
ferry_module(base LIBRARIES Iconv::Iconv system::utf8proc)
ferry_module(course USES base LIBRARIES yaml-cpp::yaml-cpp)
ferry_module(trace OPTIMIZED USES base LIBRARIES ${json})
ferry_module(runner USES base LIBRARIES ${CMAKE_DL_LIBS} EXCLUDE remote/agent.cpp)
ferry_module(judge USES course trace runner)
ferry_module(learner USES judge LIBRARIES ${json})

# The course begins without this module, so that its first start is quick.
if(FERRY_EXPLAIN)
  ferry_find_library(dw elfutils/libdwfl.h)
  ferry_module(explain OPTIMIZED USES course trace runner LIBRARIES system::dw)
  set(not_in_report "")
  set(not_in_app "main.cpp|without_explain")
else()
  ferry_absent_module(explain USES course trace runner)
  set(not_in_report EXCLUDE report/explain/)
  set(not_in_app "main.cpp|commands/explain/")
endif()
ferry_module(report USES learner explain LIBRARIES ${json} system::cmark-gfm ${not_in_report})

# Every module may use these, and the library's headers that need no CUDA.
target_link_libraries(ferry_base PUBLIC fmt::fmt Threads::Threads)
target_include_directories(ferry_base PUBLIC ../common/include)

# Only a teacher needs this module and its libraries. Without it, its commands say how to get it.
if(FERRY_CLASSROOM)
  find_package(date REQUIRED)
  find_package(LibArchive REQUIRED)
  find_package(pugixml REQUIRED)
  ferry_module(classroom USES report
               LIBRARIES ${json} yaml-cpp::yaml-cpp Iconv::Iconv LibArchive::LibArchive
                         date::date-tz pugixml::pugixml)
  string(APPEND not_in_app "|without_classroom")
else()
  ferry_absent_module(classroom USES report)
  string(APPEND not_in_app "|commands/classroom/")
endif()
ferry_module(app USES classroom LIBRARIES CLI11::CLI11 EXCLUDE ${not_in_app}
             ALONE "command_context|without_")
file(RELATIVE_PATH data_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/ferry)
set_source_files_properties(app/command_context.cpp PROPERTIES COMPILE_DEFINITIONS
  "FERRY_SOURCE_ROOT=\"${PROJECT_SOURCE_DIR}\";FERRY_DATA_FROM_BIN=\"${data_from_bin}\"")
target_compile_definitions(ferry_app PRIVATE FERRY_VERSION="${PROJECT_VERSION}")

add_executable(ferry app/main.cpp)
target_link_libraries(ferry PRIVATE ferry_app)
ferry_use_precompiled_headers(ferry plain)

# The command compiles the agent and the instruments itself, where it measures and with the toolkit
# that it finds there. They are built here to hold them to the same warnings as the rest.
if(FERRY_CUDA)
  add_library(ferry_agent OBJECT runner/remote/agent.cpp)
  target_link_libraries(ferry_agent PRIVATE ferry_runner ferry_flags)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS instruments/*.cpp instruments/*.cu)
  find_path(FERRY_CUPTI_INCLUDE_DIR cupti.h
            HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)
  if(NOT FERRY_CUPTI_INCLUDE_DIR)
    message(WARNING "This toolkit has no CUPTI, so verdicts will be untraced.")
    list(FILTER sources EXCLUDE REGEX /instruments/tracer/)
  endif()
  add_library(ferry_instruments OBJECT ${sources})
  ferry_offer_headers(ferry_instruments PUBLIC instruments)
  ferry_offer_headers(ferry_instruments PUBLIC base)
  target_include_directories(ferry_instruments SYSTEM PRIVATE $<$<BOOL:${FERRY_CUPTI_INCLUDE_DIR}>:${FERRY_CUPTI_INCLUDE_DIR}>)
  target_link_libraries(ferry_instruments PRIVATE ferry::common ferry_flags)
endif()
