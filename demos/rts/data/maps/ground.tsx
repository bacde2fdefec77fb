<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="ground.png" width="80" height="16"/>
 <tile id="0" type="grass"/>
 <tile id="1" type="road"/>
 <tile id="2" type="water"/>
 <tile id="3" type="forest"/>
 <tile id="4" type="rock"/>
</tileset>
