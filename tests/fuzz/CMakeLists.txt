# ./dev fuzz --target sets this, in a build of its own with clang. Other builds drive the same targets by replay.
option(SPVOPT_LIBFUZZER "Link the fuzz targets with libFuzzer" OFF)

add_library(fuzz_targets OBJECT
  targets/cache_entry_target.c
  targets/draft.c
  targets/http_target.c
  targets/module_targets.c
  targets/mutate_spirv.c
  targets/mutate_text.c
  targets/pipeline_target.c
  targets/rpc_target.c
  targets/target.c
)
target_link_libraries(fuzz_targets PUBLIC spvopt_worker)

# Every build compiles this, so that it stays sound and clang-tidy knows how to read it.
add_library(fuzz_entry_points OBJECT targets/libfuzzer_main.c)
target_link_libraries(fuzz_entry_points PUBLIC fuzz_targets)

if(SPVOPT_LIBFUZZER)
  # A mutator is not under test, and instrumented it would take as long as the optimizer.
  set_source_files_properties(targets/draft.c targets/mutate_spirv.c PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2")
  add_executable(fuzz_target)
  target_link_libraries(fuzz_target PRIVATE fuzz_entry_points fuzz_targets)
  target_link_options(fuzz_target PRIVATE -fsanitize=fuzzer)
endif()

add_executable(fuzz_replay targets/replay_main.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)

# These two files take the place of their twins in the libraries.
add_executable(fuzz_refusals targets/refusals.c ../../spirv/job/arena.c ../../base/buffer.c)
set_source_files_properties(../../spirv/job/arena.c PROPERTIES COMPILE_DEFINITIONS LARGEST_CHUNK_SIZE=0)
set_source_files_properties(../../base/buffer.c PROPERTIES COMPILE_DEFINITIONS realloc=refusing_realloc)
target_link_libraries(fuzz_refusals PRIVATE fuzz_targets)
