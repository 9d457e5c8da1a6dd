if(TARGET kerfChecks)
  add_subdirectory(kerf)
endif()
