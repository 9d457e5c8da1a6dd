add_subdirectory(kerf)
