# find_package(nirvana) gives the libraries nirvana::shared and nirvana::static.

if(TARGET nirvana::shared)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
get_filename_component(_nirvana_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(nirvana::shared SHARED IMPORTED)
set_target_properties(nirvana::shared PROPERTIES
  IMPORTED_LOCATION "${_nirvana_prefix}/lib/libnirvana_c${CMAKE_SHARED_LIBRARY_SUFFIX}"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${_nirvana_prefix}/include")

add_library(nirvana::static STATIC IMPORTED)
set_target_properties(nirvana::static PROPERTIES
  IMPORTED_LOCATION "${_nirvana_prefix}/lib/libnirvana_c.a"
  INTERFACE_INCLUDE_DIRECTORIES "${_nirvana_prefix}/include"
  INTERFACE_LINK_LIBRARIES "Threads::Threads;${CMAKE_DL_LIBS};m")

unset(_nirvana_prefix)
