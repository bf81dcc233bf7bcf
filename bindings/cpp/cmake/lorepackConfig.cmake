include("${CMAKE_CURRENT_LIST_DIR}/lorepackTargets.cmake")
