function tell(name, args) { game.callOnLuas(name, args); game.callOnLScripts('onEventSet', [name].concat(args)); }
