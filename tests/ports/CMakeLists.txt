# The programs that the tests of a Windows or an Arm build need.
add_executable(optimize_files optimize_files.c)
target_link_libraries(optimize_files PRIVATE spvopt_local)

if(WIN32 AND builds_programs)
  add_executable(optimize_files_static optimize_files.c)
  target_compile_definitions(optimize_files_static PRIVATE HAS_CLIENT)
  target_link_libraries(optimize_files_static PRIVATE spvopt_static)

  add_executable(stand_in windows/stand_in.c)
  target_link_options(stand_in PRIVATE $<$<BOOL:${MINGW}>:-municode>)
  add_library(stand_in_slang MODULE windows/stand_in_slang.c)
  set_target_properties(stand_in_slang PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
