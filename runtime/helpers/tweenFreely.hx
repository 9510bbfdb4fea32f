// As with startTween, the tween is kept among the variables, where no pause stops it.
function tweenFreely(tag, object, values, seconds, options) {
	stopFreeTween(tag);
	if (object == null) return null;
	var started = FlxTween.tween(object, values, seconds, {
		type: FunkinLua.getTypeByString(options.type), ease: FunkinLua.getFlxEaseByString(options.ease),
		startDelay: options.startDelay, loopDelay: options.loopDelay,
		onComplete: function(ended) { if (ended.type == FunkinLua.getTypeByString('oneshot')) game.variables.remove(freeTweenKey(tag)); }
	});
	game.variables.set(freeTweenKey(tag), started);
	return started;
}
