"""Training the next-sample LSTM whose memory is a fingerprint."""
