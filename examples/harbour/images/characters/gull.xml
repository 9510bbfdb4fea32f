<?xml version="1.0" encoding="utf-8"?>
<TextureAtlas imagePath="gull.png">
	<SubTexture name="idle0000" x="0" y="0" width="320" height="380"/>
	<SubTexture name="idle0001" x="320" y="0" width="320" height="380"/>
	<SubTexture name="idle0002" x="640" y="0" width="320" height="380"/>
	<SubTexture name="left0000" x="960" y="0" width="320" height="380"/>
	<SubTexture name="down0000" x="1280" y="0" width="320" height="380"/>
	<SubTexture name="up0000" x="1600" y="0" width="320" height="380"/>
	<SubTexture name="right0000" x="1920" y="0" width="320" height="380"/>
</TextureAtlas>
