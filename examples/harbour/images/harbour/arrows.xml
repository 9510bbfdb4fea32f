<?xml version="1.0" encoding="utf-8"?>
<TextureAtlas imagePath="arrows.png">
	<SubTexture name="purple0000" x="0" y="0" width="156" height="156"/>
	<SubTexture name="arrowLEFT0000" x="0" y="160" width="156" height="156"/>
	<SubTexture name="left confirm0000" x="0" y="320" width="156" height="156"/>
	<SubTexture name="left press0000" x="0" y="320" width="156" height="156"/>
	<SubTexture name="pruple end hold0000" x="0" y="480" width="50" height="62"/>
	<SubTexture name="purple hold piece0000" x="60" y="483" width="50" height="44"/>
	<SubTexture name="blue0000" x="160" y="0" width="156" height="156"/>
	<SubTexture name="arrowDOWN0000" x="160" y="160" width="156" height="156"/>
	<SubTexture name="down confirm0000" x="160" y="320" width="156" height="156"/>
	<SubTexture name="down press0000" x="160" y="320" width="156" height="156"/>
	<SubTexture name="blue hold end0000" x="160" y="480" width="50" height="62"/>
	<SubTexture name="blue hold piece0000" x="220" y="483" width="50" height="44"/>
	<SubTexture name="green0000" x="320" y="0" width="156" height="156"/>
	<SubTexture name="arrowUP0000" x="320" y="160" width="156" height="156"/>
	<SubTexture name="up confirm0000" x="320" y="320" width="156" height="156"/>
	<SubTexture name="up press0000" x="320" y="320" width="156" height="156"/>
	<SubTexture name="green hold end0000" x="320" y="480" width="50" height="62"/>
	<SubTexture name="green hold piece0000" x="380" y="483" width="50" height="44"/>
	<SubTexture name="red0000" x="480" y="0" width="156" height="156"/>
	<SubTexture name="arrowRIGHT0000" x="480" y="160" width="156" height="156"/>
	<SubTexture name="right confirm0000" x="480" y="320" width="156" height="156"/>
	<SubTexture name="right press0000" x="480" y="320" width="156" height="156"/>
	<SubTexture name="red hold end0000" x="480" y="480" width="50" height="62"/>
	<SubTexture name="red hold piece0000" x="540" y="483" width="50" height="44"/>
</TextureAtlas>
