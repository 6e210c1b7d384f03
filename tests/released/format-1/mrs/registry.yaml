sets:
  house: [hotel-names, thanks]
relations:
  hotel-names:
    swap: {hotel: [inn, lodge]}
  thanks:
    implementation: thanks.py
    tasks: [sentiment]
