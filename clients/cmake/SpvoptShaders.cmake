# spvopt_add_shaders(<target> SOURCES <file>... [options]) compiles and optimizes shaders whenever <target> is built, and
# spvopt_add_manifest(<target> MANIFEST <file> [options]) has `spvopt build` do so. docs/reference/build-systems.md lists the
# options. Both need the target spvopt::command, which find_package(spvopt) gives.
include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.21)
  function(spvopt_add_shaders)
    message(FATAL_ERROR "spvopt_add_shaders needs CMake 3.21 or later")
  endfunction()
  function(spvopt_add_manifest)
    message(FATAL_ERROR "spvopt_add_manifest needs CMake 3.21 or later")
  endfunction()
  return()
endif()
cmake_policy(VERSION 3.21)

# The helpers below read the arg_* variables of spvopt_add_shaders.

function(_spvopt_glslang_template result)
  find_program(SPVOPT_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)
  if(NOT SPVOPT_GLSLANG)
    message(FATAL_ERROR "spvopt_add_shaders: glslang was not found. Install it, set SPVOPT_GLSLANG, or give COMPILER.")
  endif()
  # Every mode starts from full debug info, so that all of them ship the same code.
  set(${result} "${SPVOPT_GLSLANG}" --quiet -V -gVS --target-env "${arg_TARGET_ENV}" <FLAGS> --depfile <DEPFILE>
      <SOURCE> -o <OUTPUT> PARENT_SCOPE)
endfunction()

# Each item may be a generator expression that gives a list, or nothing.
function(_spvopt_compiler_flags result values)
  set(flags "")
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    if(NOT folder MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    endif()
    list(APPEND flags "$<$<NOT:$<STREQUAL:${folder},>>:-I$<JOIN:${folder},$<SEMICOLON>-I>>")
  endforeach()
  foreach(macro IN LISTS arg_DEFINITIONS values)
    if(macro MATCHES "^\\$<")
      list(APPEND flags "$<$<NOT:$<STREQUAL:${macro},>>:-D$<JOIN:${macro},$<SEMICOLON>-D>>")
    else()
      list(APPEND flags "-D${macro}")
    endif()
  endforeach()
  set(${result} ${flags} ${arg_COMPILE_OPTIONS} PARENT_SCOPE)
endfunction()

function(_spvopt_compile source name module values)
  set(template ${arg_COMPILER})
  if(NOT template)
    _spvopt_glslang_template(template)
  endif()
  # glslang would find no entry point, and write an empty shader.
  if(NOT arg_COMPILER AND source MATCHES "\\.(hlsl|slang)$" AND NOT "-e" IN_LIST arg_COMPILE_OPTIONS
     AND NOT "--entry-point" IN_LIST arg_COMPILE_OPTIONS)
    message(FATAL_ERROR "spvopt_add_shaders: ${source} is not GLSL. Use spvopt_add_manifest, which runs DXC and Slang, "
                        "or give COMPILER. For glslang's own HLSL, put -e main in COMPILE_OPTIONS.")
  endif()
  _spvopt_compiler_flags(flags "${values}")
  string(REPLACE "<FLAGS>" "${flags}" command "${template}")
  string(REPLACE "<SOURCE>" "${source}" command "${command}")
  string(REPLACE "<OUTPUT>" "${module}" command "${command}")
  string(REPLACE "<DEPFILE>" "${module}.d" command "${command}")
  set(depfile "")
  if(template MATCHES "<DEPFILE>")
    set(depfile DEPFILE "${module}.d")
  endif()
  set(mend_depfile "")
  if(depfile AND arg_COMPILER)
    set(mend_depfile COMMAND "${CMAKE_COMMAND}" "-DDEPFILE=${module}.d" "-DOUTPUT=${module}"
        -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SpvoptEscapeDepfile.cmake")
  endif()
  list(GET template 0 compiler)
  if(NOT TARGET "${compiler}" AND NOT IS_ABSOLUTE "${compiler}")
    set(compiler "")
  endif()

  cmake_path(GET module PARENT_PATH folder)
  add_custom_command(
    OUTPUT "${module}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND ${command}
    ${mend_depfile}
    DEPENDS "${source}" ${compiler} ${arg_DEPENDS}
    ${depfile}
    COMMENT "Compiling shader ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

function(_spvopt_optimize module name output has_debug_info spec_values)
  list(TRANSFORM spec_values PREPEND --specialize=)
  set(flags ${arg_OPTIONS} ${spec_values} "--target-env=${arg_TARGET_ENV}" "--debug-info=${arg_DEBUG_INFO}")
  set(twin "")
  if(arg_SYMBOLS_DIRECTORY)
    list(APPEND flags "$<$<STREQUAL:${arg_DEBUG_INFO},split>:--symbols=${arg_SYMBOLS_DIRECTORY}>")
  elseif(arg_DEBUG_INFO STREQUAL "split" AND has_debug_info)
    # Only a twin that is sure to appear is declared: Ninja would try to make a missing one in every build.
    string(REGEX REPLACE "\\.spv$" ".dbg.spv" twin "${output}")
  endif()

  cmake_path(GET output PARENT_PATH folder)
  add_custom_command(
    OUTPUT "${output}" ${twin}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND spvopt::command ${flags} -o "${output}" -- "${module}"
    DEPENDS "${module}" "$<TARGET_FILE:spvopt::command>" ${arg_DEPENDS}
    COMMENT "Optimizing shader ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# The source's path under BASE_DIRECTORY, or its name alone if it lies elsewhere.
function(_spvopt_shader_name result source)
  cmake_path(IS_PREFIX arg_BASE_DIRECTORY "${source}" NORMALIZE is_inside)
  if(is_inside)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${arg_BASE_DIRECTORY}" OUTPUT_VARIABLE name)
  else()
    cmake_path(GET source FILENAME name)
  endif()
  string(REGEX REPLACE "\\.spv$" "" name "${name}")
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

# Each combination of the axes, as ",A=1,B=2". With no axis there is one, ",".
function(_spvopt_combinations result)
  set(combinations ",")
  foreach(axis IN LISTS ARGN)
    if(NOT axis MATCHES "^([A-Za-z0-9_]+)=([A-Za-z0-9_.+-]+(,[A-Za-z0-9_.+-]+)*)$")
      message(FATAL_ERROR "spvopt_add_shaders: an axis must be NAME=VALUE,VALUE,..., not '${axis}'. Its values may have "
                          "letters, digits and _.+- only. For others, use spvopt_add_manifest.")
    endif()
    set(name "${CMAKE_MATCH_1}")
    string(REPLACE "," ";" values "${CMAKE_MATCH_2}")
    set(longer "")
    foreach(value IN LISTS values)
      list(TRANSFORM combinations APPEND ",${name}=${value}" OUTPUT_VARIABLE with_value)
      list(APPEND longer ${with_value})
    endforeach()
    set(combinations ${longer})
  endforeach()
  set(${result} ${combinations} PARENT_SCOPE)
endfunction()

# The name that a manifest would give the variant. A space sorts before all that a macro's name may hold.
function(_spvopt_variant_name result name)
  string(REPLACE "=" " " values "${ARGN}")
  list(SORT values)
  list(JOIN values "," suffix)
  string(REPLACE " " "=" suffix "${suffix}")
  if(NOT suffix STREQUAL "")
    string(APPEND name "@${suffix}")
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(_spvopt_claim_output output source)
  get_property(earlier GLOBAL PROPERTY "_spvopt_source_of_${output}")
  if(earlier)
    message(FATAL_ERROR "spvopt_add_shaders: ${output} would be made twice, from ${earlier} and from ${source}. "
                        "Give the calls different values of OUTPUT_DIRECTORY, or set BASE_DIRECTORY above both files.")
  endif()
  set_property(GLOBAL PROPERTY "_spvopt_source_of_${output}" "${source}")
endfunction()

function(_spvopt_check_arguments)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spvopt_add_shaders: unknown arguments: ${arg_UNPARSED_ARGUMENTS}. Files follow SOURCES.")
  elseif(NOT arg_SOURCES)
    message(FATAL_ERROR "spvopt_add_shaders: SOURCES names no file")
  elseif(NOT arg_DEBUG_INFO MATCHES "^(keep|lines|strip|split|\\$<.*)$")
    message(FATAL_ERROR "spvopt_add_shaders: DEBUG_INFO must be keep, lines, strip or split, not '${arg_DEBUG_INFO}'")
  elseif(arg_COMPILER AND NOT (arg_COMPILER MATCHES "<SOURCE>" AND arg_COMPILER MATCHES "<OUTPUT>"))
    message(FATAL_ERROR "spvopt_add_shaders: COMPILER must have <SOURCE> and <OUTPUT> in it")
  elseif(arg_COMPILER AND NOT arg_COMPILER MATCHES "<FLAGS>"
         AND NOT "${arg_INCLUDE_DIRECTORIES}${arg_DEFINITIONS}${arg_AXES}${arg_COMPILE_OPTIONS}" STREQUAL "")
    message(FATAL_ERROR "spvopt_add_shaders: COMPILER needs <FLAGS> where the includes, macros and options are to go")
  endif()
endfunction()

macro(_spvopt_default variable value)
  if(NOT DEFINED ${variable})
    set(${variable} "${value}")
  endif()
endmacro()

# Also sets config_folder.
macro(_spvopt_settle_output_directory)
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(config_folder "")
  if(is_multi_config)
    set(config_folder "/$<CONFIG>")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT arg_OUTPUT_DIRECTORY MATCHES "\\$<")
    string(APPEND arg_OUTPUT_DIRECTORY "${config_folder}")
  endif()
endmacro()

# Each call has a target of its own. That works from any folder, and a changed shader links nothing again.
function(_spvopt_new_step result target)
  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  set(step ${target}_shaders)
  set(calls 1)
  while(TARGET ${step})
    math(EXPR calls "${calls} + 1")
    set(step ${target}_shaders_${calls})
  endwhile()
  set(${result} ${step} PARENT_SCOPE)
endfunction()

# Compiles the source once, optimizes it for each of spec_combinations, and adds to `outputs`.
function(_spvopt_add_variants source macros)
  _spvopt_shader_name(shader "${source}")
  set(module "${source}")
  set(has_debug_info FALSE)
  if(NOT source MATCHES "\\.spv$")
    _spvopt_variant_name(compiled "${shader}" ${macros})
    set(module "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}.dir${config_folder}/${compiled}.spv")
    if(NOT arg_COMPILER)
      set(has_debug_info TRUE)
    endif()
  endif()
  foreach(combination IN LISTS spec_combinations)
    string(REGEX MATCHALL "[^,]+" spec_values "${combination}")
    _spvopt_variant_name(name "${shader}" ${macros} ${spec_values})
    set(output "${arg_OUTPUT_DIRECTORY}/${name}.spv")
    _spvopt_claim_output("${output}" "${source}")
    _spvopt_optimize("${module}" "${name}" "${output}" ${has_debug_info} "${spec_values}")
    list(APPEND outputs "${output}")
  endforeach()
  if(NOT module STREQUAL source)
    _spvopt_compile("${source}" "${compiled}" "${module}" "${macros}")
  endif()
  set(outputs "${outputs}" PARENT_SCOPE)
endfunction()

function(spvopt_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "BASE_DIRECTORY;OUTPUT_DIRECTORY;OUTPUTS_VARIABLE;TARGET_ENV;DEBUG_INFO;SYMBOLS_DIRECTORY"
    "SOURCES;INCLUDE_DIRECTORIES;DEFINITIONS;AXES;SPEC_AXES;COMPILE_OPTIONS;COMPILER;OPTIONS;DEPENDS")
  _spvopt_default(arg_BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  _spvopt_default(arg_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  _spvopt_default(arg_TARGET_ENV vulkan1.2)
  _spvopt_default(arg_DEBUG_INFO keep)
  if(NOT "OPTIONS" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    _spvopt_default(arg_OPTIONS -O)
  endif()
  _spvopt_check_arguments()
  cmake_path(ABSOLUTE_PATH arg_BASE_DIRECTORY NORMALIZE)
  _spvopt_settle_output_directory()

  _spvopt_new_step(step ${target})
  _spvopt_combinations(macro_combinations ${arg_AXES})
  _spvopt_combinations(spec_combinations ${arg_SPEC_AXES})
  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    if(source MATCHES "\\.spv$")
      _spvopt_add_variants("${source}" "")
    else()
      foreach(combination IN LISTS macro_combinations)
        string(REGEX MATCHALL "[^,]+" macros "${combination}")
        _spvopt_add_variants("${source}" "${macros}")
      endforeach()
    endif()
  endforeach()

  add_custom_target(${step} DEPENDS ${outputs})
  add_dependencies(${target} ${step})
  if(arg_OUTPUTS_VARIABLE)
    set(${arg_OUTPUTS_VARIABLE} ${outputs} PARENT_SCOPE)
  endif()
endfunction()

# The command runs in every build. It knows best what has changed, and with nothing to do it touches no file.
function(spvopt_add_manifest target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST;OUTPUT_DIRECTORY" "OPTIONS;DEPENDS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT arg_MANIFEST OR NOT arg_OUTPUT_DIRECTORY)
    message(FATAL_ERROR "spvopt_add_manifest takes MANIFEST and OUTPUT_DIRECTORY, and may have OPTIONS and DEPENDS")
  endif()
  cmake_path(ABSOLUTE_PATH arg_MANIFEST NORMALIZE)
  _spvopt_settle_output_directory()
  _spvopt_new_step(step ${target})
  add_custom_target(${step}
    COMMAND spvopt::command build ${arg_OPTIONS} -o "${arg_OUTPUT_DIRECTORY}" -- "${arg_MANIFEST}"
    BYPRODUCTS "${arg_OUTPUT_DIRECTORY}/index.json"
    DEPENDS ${arg_DEPENDS}
    COMMENT "Building the shaders of ${arg_MANIFEST}"
    COMMAND_EXPAND_LISTS VERBATIM USES_TERMINAL)
  add_dependencies(${target} ${step})
endfunction()
