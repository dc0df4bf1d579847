# What `cmake --install` and `cpack` put where. The installation can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(private_folder ${CMAKE_INSTALL_LIBDIR}/limen)
set(private_targets limen_kernels limen_core limen_ui limen_video)
file(RELATIVE_PATH from_programs /${CMAKE_INSTALL_BINDIR} /${private_folder})
set_target_properties(limen limen-studio PROPERTIES INSTALL_RPATH $ORIGIN/${from_programs})
set_target_properties(limen_api PROPERTIES INSTALL_RPATH $ORIGIN/limen)
set_target_properties(${private_targets} PROPERTIES INSTALL_RPATH $ORIGIN)
# The build has the same layout. CMake's own search path for it would include the working folder.
set_target_properties(limen limen-studio limen_api ${private_targets} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(limen_api PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set_target_properties(${private_targets} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${private_folder})

install(TARGETS limen limen-studio)
install(TARGETS ${private_targets} LIBRARY DESTINATION ${private_folder})
install(TARGETS limen_api EXPORT limen FILE_SET HEADERS)

# A compiler that is not the system's has a newer runtime than the machines that get the package.
foreach(runtime IN ITEMS libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime}
                  OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${found} found)
  if(NOT found MATCHES "^(/usr)?/lib")
    install(FILES ${found} DESTINATION ${private_folder} RENAME ${runtime})
  endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Limen)
write_basic_package_version_file(LimenConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT limen FILE LimenConfig.cmake NAMESPACE Limen:: DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/LimenConfigVersion.cmake DESTINATION ${package_folder})

set(share ${CMAKE_INSTALL_DATADIR})
install(FILES resources/linux/org.limen.Studio.desktop DESTINATION ${share}/applications)
install(FILES resources/linux/org.limen.Studio.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES resources/linux/limen-mime.xml DESTINATION ${share}/mime/packages RENAME limen.xml)
install(FILES resources/icons/limen.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES resources/linux/limen.1 resources/linux/limen-studio.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES LICENSE DESTINATION ${share}/doc/limen RENAME copyright)
install(FILES README.md CHANGELOG.md resources/samples/CREDITS.md DESTINATION ${share}/doc/limen)
install(DIRECTORY docs examples resources/lessons DESTINATION ${share}/doc/limen)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME limen)
set(CPACK_PACKAGE_CONTACT "The Limen authors")
set(CPACK_PACKAGE_DESCRIPTION "Shows every stage of Canny and Otsu, counts and measures objects, and runs\nrecipes on folders, with the same bytes on the CPU and on an NVIDIA GPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads this while it runs, so no program links it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
include(CPack)
