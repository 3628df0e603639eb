# Optimises shaders during a build, and links a program with the C library.
#
#   crates/nirvana-capi/install PREFIX
#   cmake -S examples/cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build

cmake_minimum_required(VERSION 3.20)
project(nirvana_example C)

find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)
find_program(NIRVANA nirvana REQUIRED)

foreach(shader lit.vert lit.frag)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/../../crates/nirvana/shaders/${shader}")
  add_custom_command(
    OUTPUT ${shader}.spv
    BYPRODUCTS ${shader}.raw
    COMMAND "${GLSLANG}" --quiet -V "${source}" -o ${shader}.raw
    COMMAND "${NIRVANA}" opt -O ${shader}.raw -o ${shader}.spv
    DEPENDS "${source}" "${NIRVANA}"
    VERBATIM)
  list(APPEND shaders ${shader}.spv)
endforeach()
add_custom_target(shaders ALL DEPENDS ${shaders})

find_package(nirvana REQUIRED)
foreach(linkage shared static)
  add_executable(optimise-${linkage} ../c/optimise.c)
  target_link_libraries(optimise-${linkage} PRIVATE nirvana::${linkage})
endforeach()
