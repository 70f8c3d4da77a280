# Defines mizzle::mizzle, the shared library, and mizzle::static.

get_filename_component(_mizzle_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET mizzle::mizzle)
  add_library(mizzle::mizzle SHARED IMPORTED)
  if(WIN32)
    find_file(MIZZLE_IMPORT_LIBRARY NAMES mizzle.dll.lib libmizzle.dll.a PATHS "${_mizzle_root}/lib" NO_DEFAULT_PATH)
    set_target_properties(mizzle::mizzle PROPERTIES
      IMPORTED_LOCATION "${_mizzle_root}/bin/mizzle.dll" IMPORTED_IMPLIB "${MIZZLE_IMPORT_LIBRARY}")
  else()
    set_target_properties(mizzle::mizzle PROPERTIES
      IMPORTED_LOCATION "${_mizzle_root}/lib/libmizzle${CMAKE_SHARED_LIBRARY_SUFFIX}")
  endif()

  add_library(mizzle::static STATIC IMPORTED)
  set_target_properties(mizzle::static PROPERTIES
    IMPORTED_LOCATION "${_mizzle_root}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}mizzle${CMAKE_STATIC_LIBRARY_SUFFIX}")
  separate_arguments(_mizzle_system_libraries UNIX_COMMAND "@SYSTEM_LIBRARIES@")
  set_target_properties(mizzle::static PROPERTIES INTERFACE_LINK_LIBRARIES "${_mizzle_system_libraries}")

  set_target_properties(mizzle::mizzle mizzle::static PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_mizzle_root}/include")
endif()
