# ferry_module(NAME [OPTIMIZED] [USES module...] [LIBRARIES target...] [EXCLUDE pattern] [ALONE pattern])
#
# Makes the target ferry_NAME from the sources in tools/NAME. Its headers are offered through a
# folder that holds nothing but a link to tools/NAME, so a module can include only its own headers
# and those of the modules that it uses. Any other #include finds no file. The sources that match
# ALONE are never joined with others.
function(ferry_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module OPTIMIZED "EXCLUDE;ALONE" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  if(module_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${module_EXCLUDE})
  endif()
  ferry_join_sources(sources "${module_ALONE}")
  add_library(ferry_${name} STATIC ${sources})
  ferry_offer_headers(ferry_${name} PUBLIC ${name})
  list(TRANSFORM module_USES PREPEND ferry_)
  target_link_libraries(ferry_${name} PUBLIC ${module_USES} PRIVATE ${module_LIBRARIES})
  if(module_OPTIMIZED)
    ferry_use_precompiled_headers(ferry_${name} optimized)
  else()
    ferry_use_precompiled_headers(ferry_${name} plain)
  endif()
endfunction()

# In the launcher's builds, replaces the relative paths in the list `variable` by files that each
# include a few sources of one folder, which then share their templates' instances. CMake's own unity
# builds name sources by absolute paths, so two checkouts could not share a compiler cache.
function(ferry_join_sources variable alone)
  if(NOT CMAKE_BUILD_TYPE STREQUAL Quick)
    return()
  endif()
  set(result "")
  set(batches "")
  foreach(source IN LISTS ${variable})
    if(alone AND source MATCHES "${alone}")
      list(APPEND result ${source})
      continue()
    endif()
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(APPEND seen_in_${folder} ${source})
    list(LENGTH seen_in_${folder} count)
    math(EXPR number "(${count} - 1) / 8")
    list(APPEND batches ${folder}_${number})
    string(APPEND text_of_${folder}_${number} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES batches)
  foreach(batch IN LISTS batches)
    file(CONFIGURE OUTPUT joined/${batch}.cpp CONTENT "${text_of_${batch}}" @ONLY)
    list(APPEND result ${CMAKE_CURRENT_BINARY_DIR}/joined/${batch}.cpp)
  endforeach()
  set(${variable} ${result} PARENT_SCOPE)
endfunction()

# Stands for a module that is not built, with only its headers. The modules that use it then keep
# their flags when it is added, and are not compiled again.
function(ferry_absent_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" USES)
  add_library(ferry_${name} INTERFACE)
  ferry_offer_headers(ferry_${name} INTERFACE ${name})
  list(TRANSFORM module_USES PREPEND ferry_)
  target_link_libraries(ferry_${name} INTERFACE ${module_USES})
endfunction()

function(ferry_offer_headers target scope name)
  set(folder ${PROJECT_BINARY_DIR}/modules/${name})
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tools/${name} ${folder}/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} ${folder})
endfunction()

# Reading the standard headers would otherwise take half of the build's time. They are compiled once
# for each `level`: `plain`, or `optimized`, which is optimized even where the rest is not.
function(ferry_use_precompiled_headers target level)
  set(shared ferry_${level}_headers)
  if(NOT TARGET ${shared})
    file(CONFIGURE OUTPUT ${shared}.cpp CONTENT "")
    add_library(${shared} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${shared}.cpp)
    target_link_libraries(${shared} PUBLIC ferry_flags fmt::fmt)
    if(level STREQUAL optimized)
      target_compile_options(${shared} PUBLIC $<$<CONFIG:Quick,>:-O1>)
      target_link_libraries(${shared} INTERFACE ferry_plain_headers) # for a Debug build
    else()
      target_sources(${shared} PRIVATE precompiled.cpp)
      set_source_files_properties(precompiled.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
    # Named by no absolute path, so that two checkouts can share a compiler cache.
    ferry_offer_headers(${shared} PUBLIC precompiled.hpp)
    target_precompile_headers(${shared} PRIVATE [["precompiled.hpp"]])
  endif()
  target_link_libraries(${target} PRIVATE ${shared})
  target_precompile_headers(${target} REUSE_FROM ${shared})
endfunction()

# Makes the target system::NAME for a library that comes with no CMake package.
function(ferry_find_library name header)
  find_path(FERRY_${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(FERRY_${name}_LIBRARY ${name} REQUIRED)
  add_library(system::${name} UNKNOWN IMPORTED)
  set_target_properties(system::${name} PROPERTIES IMPORTED_LOCATION ${FERRY_${name}_LIBRARY}
                        INTERFACE_INCLUDE_DIRECTORIES ${FERRY_${name}_INCLUDE_DIR})
endfunction()
