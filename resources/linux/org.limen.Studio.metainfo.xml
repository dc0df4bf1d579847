<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.limen.Studio</id>
  <name>Limen Studio</name>
  <summary>See, compare and explain edges and thresholds</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Drop an image on Limen and see every stage of Canny and Otsu side by side. It counts and
      measures objects, cleans up documents, and says why any pixel came out as it did.
    </p>
  </description>
  <launchable type="desktop-id">org.limen.Studio.desktop</launchable>
  <provides>
    <binary>limen</binary>
    <binary>limen-studio</binary>
    <mediatype>application/x-limen-recipe</mediatype>
    <mediatype>application/x-limen-lesson</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
