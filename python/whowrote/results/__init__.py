"""What the jobs return: plain records, with no engine behind them."""
