<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-limen-recipe">
    <comment>Limen recipe</comment>
    <sub-class-of type="application/json"/>
    <icon name="limen"/>
    <glob pattern="*.limen"/>
  </mime-type>
  <mime-type type="application/x-limen-lesson">
    <comment>Limen lesson</comment>
    <sub-class-of type="application/json"/>
    <icon name="limen"/>
    <glob pattern="*.lesson"/>
  </mime-type>
</mime-info>
