function stopTween(tag) { stop(game.modchartTweens, tag); }
