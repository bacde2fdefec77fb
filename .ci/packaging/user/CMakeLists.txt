# A user's CMake project. guard.c is the manual's example, which the script copies here.
cmake_minimum_required(VERSION 3.16)
project(user C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LAMINA REQUIRED IMPORTED_TARGET lamina)
pkg_check_modules(ADDONS REQUIRED IMPORTED_TARGET
  lamina-bake lamina-chipmunk lamina-data lamina-inspector lamina-lua lamina-nats lamina-sdl)

add_executable(addons addons.c)
target_link_libraries(addons PRIVATE PkgConfig::ADDONS)

add_executable(guard guard.c)
target_link_libraries(guard PRIVATE PkgConfig::LAMINA)

add_executable(guard-static guard.c)
target_compile_options(guard-static PRIVATE ${LAMINA_STATIC_CFLAGS})
target_link_libraries(guard-static PRIVATE -static ${LAMINA_STATIC_LDFLAGS})
