waiting = null;
function takeCall() { var call = waiting; waiting = null; return call; }
