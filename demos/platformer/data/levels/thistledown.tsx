<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="thistledown" tilewidth="20" tileheight="20" tilecount="40" columns="8">
 <image source="../art/tileset.png" width="160" height="100"/>
 <tile id="0" type="ground"/>
 <tile id="1" type="stone"/>
 <tile id="2" type="pipe"/>
 <tile id="3" type="cannon"/>
 <tile id="4" type="brick"/>
 <tile id="5" type="block">
  <properties>
   <property name="prize" value="coin"/>
  </properties>
 </tile>
 <tile id="6" type="block">
  <properties>
   <property name="prize" value="berry"/>
  </properties>
 </tile>
 <tile id="7" type="block">
  <properties>
   <property name="prize" value="heart"/>
  </properties>
 </tile>
 <tile id="8" type="spent"/>
 <tile id="9" type="platform"/>
 <tile id="10" type="backdrop"/>
 <tile id="11" type="coin"/>
 <tile id="12" type="hidden">
  <properties>
   <property name="prize" value="coin"/>
  </properties>
 </tile>
 <tile id="13" type="hidden">
  <properties>
   <property name="prize" value="heart"/>
  </properties>
 </tile>
 <tile id="14" type="hidden">
  <properties>
   <property name="prize" value="berry"/>
  </properties>
 </tile>
 <tile id="15" type="cannon"/>
 <tile id="16" type="walker"/>
 <tile id="17" type="snail"/>
 <tile id="18" type="minder"/>
 <tile id="19" type="burr"/>
 <tile id="20" type="hopper"/>
 <tile id="21" type="winged_snail"/>
 <tile id="22" type="winged_minder"/>
 <tile id="23" type="winged_burr"/>
 <tile id="24" type="plant"/>
 <tile id="25" type="ambusher"/>
 <tile id="26" type="thrower"/>
 <tile id="27" type="flyer"/>
 <tile id="28" type="hunter"/>
 <tile id="29" type="boss"/>
 <tile id="30" type="start"/>
 <tile id="31" type="checkpoint"/>
 <tile id="32" type="finish"/>
 <tile id="33" type="crate"/>
</tileset>
