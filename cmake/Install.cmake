# Installs xlac, and packs it for Debian. No file names the prefix, so either
# tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(xlac PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS xlac)
install(FILES include/xlac/thread_pool.h include/xlac/weights_file.h
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/xlac)
install(FILES docs/reference/xlac.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES CHANGELOG.md README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN xlac.1 EXCLUDE)

# Not on the path, where it would hide TensorFlow's.
set(package ${PROJECT_BINARY_DIR}/package)
set(libexec ${CMAKE_INSTALL_LIBEXECDIR}/xlac)
file(RELATIVE_PATH program ${CMAKE_INSTALL_FULL_LIBEXECDIR}/xlac
  ${CMAKE_INSTALL_FULL_BINDIR}/xlac)
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${program} ${package}/tfcompile SYMBOLIC)
install(FILES ${package}/tfcompile DESTINATION ${libexec})

# A cross build uses this machine's xlac, so the package has no architecture.
set(config ${CMAKE_INSTALL_DATADIR}/cmake/xlac)
configure_package_config_file(cmake/Package/xlacConfig.cmake.in
  ${package}/xlacConfig.cmake INSTALL_DESTINATION ${config}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR
  NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${package}/xlacConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${package}/xlacConfig.cmake ${package}/xlacConfigVersion.cmake
  cmake/Package/XlacAddModel.cmake DESTINATION ${config})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The xlac project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "ahead-of-time compiler for TensorFlow graphs")
set(CPACK_PACKAGE_DESCRIPTION
  "Turns a model into one object file and a C header, with no dependencies.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps does not always find LLVM.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libicu72, libllvm22, libsnappy1v5")
# Only shared libraries and --partition need a C compiler.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler")
include(CPack)
