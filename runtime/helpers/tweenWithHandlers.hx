function tweenWithHandlers(tag, object, values, seconds, options, path) {
	var started = tweenFreely(tag, object, values, seconds, options);
	if (started == null) return;
	var call = function(name) { if (name != null) tell(name, [freeTweenKey(tag), path]); };
	var release = started.onComplete;
	started.onStart = function(_) { call(options.onStart); };
	started.onUpdate = function(_) { call(options.onUpdate); };
	started.onComplete = function(ended) { release(ended); call(options.onComplete); };
}
