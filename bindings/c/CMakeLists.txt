# Defines Emberfield::shared and Emberfield::static over the libraries that Cargo has built.
# On its own, it also builds the example, the tests and the benchmark.
cmake_minimum_required(VERSION 3.21)
project(Emberfield C)

set(EMBERFIELD_LIBRARY_DIR "${CMAKE_CURRENT_SOURCE_DIR}/../../target/release" CACHE PATH "Where Cargo put the libraries")
find_package(Threads REQUIRED)

foreach(kind shared static)
  string(TOUPPER ${kind} KIND)
  add_library(Emberfield::${kind} ${KIND} IMPORTED GLOBAL)
  set(file "${CMAKE_${KIND}_LIBRARY_PREFIX}emberfield_c${CMAKE_${KIND}_LIBRARY_SUFFIX}")
  set_target_properties(Emberfield::${kind} PROPERTIES IMPORTED_LOCATION "${EMBERFIELD_LIBRARY_DIR}/${file}")
  target_include_directories(Emberfield::${kind} INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
endforeach()
set_target_properties(Emberfield::shared PROPERTIES IMPORTED_NO_SONAME TRUE)
target_link_libraries(Emberfield::static INTERFACE Threads::Threads ${CMAKE_DL_LIBS} m)

if(PROJECT_IS_TOP_LEVEL)
  enable_language(CXX)
  set(CMAKE_C_STANDARD 99)
  set(CMAKE_CXX_STANDARD 11)
  add_compile_options(-Wall -Wextra -Wpedantic -Werror)

  add_executable(hello example/hello.c)
  target_link_libraries(hello Emberfield::static)

  configure_file(example/hello.c hello.cpp COPYONLY)
  add_executable(hello-cpp "${CMAKE_CURRENT_BINARY_DIR}/hello.cpp")
  add_executable(contract test/contract.c)
  add_executable(play test/play.c)
  add_executable(bench bench/bench.c)
  foreach(program hello-cpp contract play bench)
    target_link_libraries(${program} Emberfield::shared Threads::Threads)
  endforeach()
endif()
