function tweenColor(tag, sprite, color, seconds, ?ease) {
	stop(game.modchartTweens, tag);
	if (sprite == null) return;
	var from = (sprite.color & 0xFFFFFF) | (Math.round(sprite.alpha * 255) << 24);
	game.modchartTweens.set(tag, FlxTween.color(sprite, seconds, from, color, {
		ease: FunkinLua.getFlxEaseByString(ease),
		onComplete: function(_) { game.modchartTweens.remove(tag); tell('onTweenCompleted', ['' + tag]); }
	}));
}
