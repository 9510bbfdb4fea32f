function setCallback(owner, key, id) {
	var callback = function(?a, ?b, ?c) {
		var call = { id: id, args: [a, b, c], result: null };
		waiting = call;
		game.callOnLScripts('onEventSet', ['runCallback']);
		return call.result;
	};
	if (owner == game.variables) owner.set(key, callback); else Reflect.setProperty(owner, key, callback);
}
