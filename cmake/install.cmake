# `cmake --install`, and the Debian package that `cpack` makes.
include(GNUInstallDirs)

add_custom_command(OUTPUT shakedown.1 shakedown.bash DEPENDS shakedown
                   COMMAND shakedown --manual > shakedown.1
                   COMMAND shakedown --completion > shakedown.bash)
add_custom_target(reference ALL DEPENDS shakedown.1 shakedown.bash)

set(data ${CMAKE_INSTALL_DATADIR}/shakedown)
set_target_properties(shakedown PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR} BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS shakedown)
install(FILES ${CMAKE_BINARY_DIR}/shakedown.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_BINARY_DIR}/shakedown.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME shakedown)
install(DIRECTORY corpus DESTINATION ${data} USE_SOURCE_PERMISSIONS)
install(PROGRAMS scripts/start-farm-server DESTINATION ${data})
# The binary holds these itself. The copies are for users to start their own from.
install(DIRECTORY targets/data/ DESTINATION ${data}/targets)
install(DIRECTORY generators/data/ DESTINATION ${data}/flags FILES_MATCHING PATTERN "*-flags.toml")
install(DIRECTORY docs TYPE DOC)
install(FILES README.md ARCHITECTURE.md CHANGELOG.md LICENSE TYPE DOC)
# What the docs link to, where they expect it.
foreach(linked generators/data suites/data targets/data bench)
  install(DIRECTORY ${linked}/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/${linked} FILES_MATCHING PATTERN "*.toml" PATTERN "*.c")
endforeach()
install(FILES program/builtins.cpp DESTINATION ${CMAKE_INSTALL_DOCDIR}/program)
install(FILES program/importer/source_scanner.cpp DESTINATION ${CMAKE_INSTALL_DOCDIR}/program/importer)
install(FILES toolchain/flags.cpp DESTINATION ${CMAKE_INSTALL_DOCDIR}/toolchain)
file(CREATE_LINK ../../shakedown/corpus ${CMAKE_BINARY_DIR}/corpus SYMBOLIC)
install(FILES ${CMAKE_BINARY_DIR}/corpus TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The shakedown project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "differential fuzzer, test-case reducer and benchmark for C compilers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Generates programs, checks them under each compiler and target, and reduces every mismatch.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, g++, libc6-dev, clang-${CLANG_RELEASE}, libclang-rt-${CLANG_RELEASE}-dev, llvm-${CLANG_RELEASE}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "valgrind, time, qemu-user")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "csmith, libcsmith-dev, nats-server, openssh-client, gdb-multiarch")
include(CPack)
