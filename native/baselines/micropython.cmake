# AES-128 and SPECK for the benchmark. Left out unless ASCON_BASELINES=1, in CMake or in the
# environment. The switch adds whole files, because the qstr pass sees no definition made here.
if(NOT "$ENV{ASCON_BASELINES}" STREQUAL "")
    # Cached, because `idf.py flash` may configure again in another environment.
    set(ASCON_BASELINES $ENV{ASCON_BASELINES} CACHE STRING "1 adds AES and SPECK" FORCE)
endif()
if(ASCON_BASELINES)
    set(ASCON_BASELINES_SOURCES
        ${CMAKE_CURRENT_LIST_DIR}/aes.c
        ${CMAKE_CURRENT_LIST_DIR}/speck.c
        ${CMAKE_CURRENT_LIST_DIR}/module.c
    )
    add_library(usermod_ascon_baselines INTERFACE)
    target_sources(usermod_ascon_baselines INTERFACE ${ASCON_BASELINES_SOURCES})
    target_link_libraries(usermod INTERFACE usermod_ascon_baselines)

    # The ESP32 port links a second copy, made in the top directory with no -O flag at all.
    set_source_files_properties(${ASCON_BASELINES_SOURCES}
        DIRECTORY ${CMAKE_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}
        PROPERTIES COMPILE_OPTIONS -O2
    )
endif()
