# The flags for each kind of compiler. Folded floats must have the same bits on every host, so none may fuse a multiply
# with an add.
if(MSVC)
  # It has C11's atomics from Visual Studio 17.5, on request. clang-cl needs no asking.
  add_compile_options(/W3 /utf-8 /fp:precise $<$<BOOL:${SPVOPT_WERROR}>:/WX>
                      $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>
                      $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
else()
  set(CMAKE_C_FLAGS_RELEASE "-O2")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2")
  add_compile_options(-Wall -Wextra $<$<BOOL:${SPVOPT_WERROR}>:-Werror> -Wshadow -ffp-contract=off
                      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endif()

if(SPVOPT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=address,undefined)
  # Clang's check also stops at NULL + 0, the end of every empty array. GCC's allows it, as the next C standard does.
  add_compile_options($<$<C_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
endif()

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI NOMINMAX _CRT_SECURE_NO_WARNINGS
                          _CRT_NONSTDC_NO_WARNINGS)
else()
  set(math_library m)
endif()
if(MINGW)
  # msvcrt.dll's printf and strtod are those of C89, and round wrongly.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_link_options(-static-libgcc)
endif()
