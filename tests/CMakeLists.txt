find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka: on Debian, libcmocka-dev")
endif()
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(test_support PUBLIC reel_internal stackreel_static ${CMOCKA_LIBRARY}
                      Threads::Threads)

file(GLOB suites CONFIGURE_DEPENDS unit/*.c)
foreach(source ${suites})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# The benchmarks that time the library from inside a process.
file(GLOB programs CONFIGURE_DEPENDS bench/*.c)
foreach(source ${programs})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} ${source})
  target_link_libraries(bench_${name} PRIVATE reel_internal stackreel_static)
endforeach()

foreach(function malloc calloc realloc strdup strndup free write)
  target_link_options(test_faults PRIVATE -Wl,--wrap=${function})
endforeach()

# The fuzzer has its own copy of the file that compares checksums, so that mutated archives get
# past them. All else it shares with the sanitizers' tests.
option(STACKREEL_FUZZERS "Build the libFuzzer program, as tests/fuzz/run does" OFF)
if(STACKREEL_FUZZERS)
  add_executable(fuzzer fuzz/target.c ../format/archive/record.c)
  target_compile_definitions(fuzzer PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  target_link_libraries(fuzzer PRIVATE test_support -fsanitize=fuzzer)
endif()
