function stopFreeTween(tag) { stop(game.variables, freeTweenKey(tag)); }
