# A project of its own. It finds an installed stackreel, or fetches one from STACKREEL_URL.
cmake_minimum_required(VERSION 3.16)
project(stackreel_examples C)

if(STACKREEL_URL)
  include(FetchContent)
  FetchContent_Declare(stackreel GIT_REPOSITORY ${STACKREEL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(stackreel)
else()
  find_package(stackreel 1.0 REQUIRED)
endif()

add_executable(count count.c)
target_link_libraries(count PRIVATE stackreel::stackreel)

add_executable(convert convert.c)
target_link_libraries(convert PRIVATE stackreel::static)

add_executable(pull pull.c)
target_link_libraries(pull PRIVATE stackreel::static)

add_executable(report report.c)
target_link_libraries(report PRIVATE stackreel::stackreel)

add_executable(profiler profiler.c)
target_link_libraries(profiler PRIVATE stackreel::writer ${CMAKE_DL_LIBS} -pthread)
set_target_properties(profiler PROPERTIES ENABLE_EXPORTS ON)

# A plug-in takes the functions from the program that loads it, and so needs only the headers.
add_library(gil_waits MODULE gil_waits.c)
target_include_directories(gil_waits PRIVATE
                           $<TARGET_PROPERTY:stackreel::stackreel,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(gil_waits PROPERTIES PREFIX "")
