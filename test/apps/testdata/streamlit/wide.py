"""A data frame that is wider and longer than its view, which Streamlit draws on a canvas."""

import pandas as pd
import streamlit as st

st.dataframe(pd.DataFrame({f"C{c}": [f"cell {r}:{c}" for r in range(60)] for c in range(16)}), hide_index=True)
