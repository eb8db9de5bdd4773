# For ports that build with CMake: USER_C_MODULES=/absolute/path/to/native.
include(${CMAKE_CURRENT_LIST_DIR}/ascon/micropython.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/baselines/micropython.cmake)
