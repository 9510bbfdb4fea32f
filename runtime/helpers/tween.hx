function tween(tag, object, values, seconds, ?ease) {
	stop(game.modchartTweens, tag);
	if (object != null) game.modchartTweens.set(tag, FlxTween.tween(object, values, seconds, {
		ease: FunkinLua.getFlxEaseByString(ease),
		onComplete: function(_) { tell('onTweenCompleted', ['' + tag]); game.modchartTweens.remove(tag); }
	}));
}
