# cmake -S . -B build [-DSTATIC=ON] && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(search CXX)
option(STATIC "Link every library statically" OFF)

find_package(PkgConfig REQUIRED)
pkg_check_modules(CIMBAL REQUIRED IMPORTED_TARGET cimbal)

add_executable(search search.cpp)
target_compile_features(search PRIVATE cxx_std_17)
if(STATIC)
    target_include_directories(search PRIVATE ${CIMBAL_STATIC_INCLUDE_DIRS})
    target_link_libraries(search PRIVATE -static ${CIMBAL_STATIC_LDFLAGS})
else()
    target_link_libraries(search PRIVATE PkgConfig::CIMBAL)
endif()
