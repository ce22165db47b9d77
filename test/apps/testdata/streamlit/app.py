"""A report behind a sign-in. Save appends the widgets' values to saved.jsonl."""

import datetime
import json
import sys

import pandas as pd
import streamlit as st

st.title("Harbour sales")

if "user" not in st.session_state:
    with st.form("sign-in"):
        user = st.text_input("User")
        password = st.text_input("Password", type="password")
        if st.form_submit_button("Sign in"):
            if password == sys.argv[1]:
                st.session_state.user = user
                st.rerun()
            st.error("That password is wrong.")
    st.stop()

REGIONS = ["North", "South", "East", "West"]
PRODUCTS = ["Rope", "Sails", "Paint", "Charts"]

chosen = {
    "region": st.selectbox("Region", REGIONS),
    "products": st.multiselect("Products", PRODUCTS),
    "period": st.date_input("Period", (datetime.date(2030, 1, 1), datetime.date(2030, 1, 31))),
    "discount": st.slider("Discount", 0, 50, 5),
    "units": st.slider("Units", 0, 100, (10, 90)),
    "currency": st.radio("Currency", ["Euro", "Pound", "Krone"]),
    "channel": st.pills("Channel", ["Shop", "Web", "Phone"]),
    "tax": st.toggle("Include tax"),
}

sales = pd.DataFrame(
    [(region, product, 11 * r + 17 * p + 20) for r, region in enumerate(REGIONS) for p, product in enumerate(PRODUCTS)],
    columns=["region", "product", "units"],
)
sales = sales[(sales.region == chosen["region"]) & sales["product"].isin(chosen["products"] or PRODUCTS)]
sales = sales[sales.units.between(*chosen["units"])]
st.dataframe(sales, hide_index=True)
st.caption(f"Prices in {chosen['currency']}, {'with' if chosen['tax'] else 'without'} tax.")
st.download_button("Download sales", sales.to_csv(index=False), "sales.csv")

if st.button("Save"):
    with open("saved.jsonl", "a") as saved:
        print(json.dumps(chosen, default=str), file=saved)
    st.success(f"Saved for {st.session_state.user}.")
